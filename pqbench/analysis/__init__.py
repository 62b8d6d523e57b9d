"""From a run's samples to tables of results. What any experiment may use is here."""
