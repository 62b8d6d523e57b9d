"""Deciding when to stop waiting for a job.

The plugin waits for ever on a job that stays pending, is pre-empted or leaves the queue unseen,
and when squeue fails once too often.
"""

from dataclasses import dataclass

from pqbench.workflow.cluster.settings import Kind
from pqbench.workflow.cluster.slurm import ENDINGS, Job

# Reasons for waiting that only another request or an administrator can remove.
_HOPELESS = (
    *("BadConstraints", "InvalidAccount", "InvalidQOS", "AccountNotAllowed", "QOSNotAllowed"),
    *("PartitionConfig", "PartitionTimeLimit", "PartitionNodeLimit"),
    *("QOSMaxWallDurationPerJobLimit", "AssocMaxWallDurationPerJobLimit"),
)
# A job on its way back into the queue looks ended for a moment.
SETTLING_SECONDS = 10
# A shared file system may be slow to show the files of a job that has ended.
FILE_SECONDS = 90
SUBMITTING_SECONDS = 600
# Beyond a job's own limits, which Slurm should have enforced by then.
_SLACK_SECONDS = 600


@dataclass
class Watch:
    kind: Kind
    began: float
    # As last seen; None before Slurm shows it.
    job: Job | None = None
    _situation: tuple[str, str] | None = None
    _since: float = 0
    _looked: float = 0
    _waited: float = 0

    def give_up(self, job: Job | None, submitting: bool, now: float) -> str | None:
        """Why the run will not finish, or None while it may. `submitting`: Snakemake lives."""
        if self.job and self.job.state != "RUNNING":
            self._waited += now - self._looked
        situation = (job.state, job.reason) if job else ("", str(submitting))
        if situation != self._situation:
            self._situation, self._since = situation, now
        self.job, self._looked = job or self.job, now
        lasted = now - self._since
        if self.job is None:
            if submitting and lasted > SUBMITTING_SECONDS:
                return f"no job was submitted within {SUBMITTING_SECONDS // 60} minutes"
            return None if submitting or lasted < SETTLING_SECONDS else "no job was submitted"
        cause = self._of_live(job, lasted, now) if job and not job.has_ended else self._of_ended()
        return cause and f"job {self.job.id} {cause}"

    def _of_ended(self) -> str | None:
        assert self.job
        may_be_whole = self.job.state == "COMPLETED" or not self.job.has_ended
        if self._looked - self._since < (FILE_SECONDS if may_be_whole else SETTLING_SECONDS):
            return None
        return ENDINGS.get(self.job.state, "left the queue without finishing the run")

    def _of_live(self, job: Job, lasted: float, now: float) -> str | None:
        if job.state == "PENDING" and job.reason in _HOPELESS and lasted >= SETTLING_SECONDS:
            return f"can never start ({job.reason})"
        if job.state != "RUNNING" and self._waited > 60 * self.kind.wait_minutes:
            state = f"{job.state.lower()}: {job.reason}"
            return f"waited for longer than wait_minutes = {self.kind.wait_minutes} ({state})"
        if now - self.began > 60 * (self.kind.wait_minutes + self.kind.minutes) + _SLACK_SECONDS:
            return "outlasted wait_minutes and minutes together"
        return None
