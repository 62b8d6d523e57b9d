"""From libraries to samples: host, timer, correctness check, sampler, worker and runner."""
