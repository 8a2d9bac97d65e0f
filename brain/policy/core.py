"""What the controllers of one policy share, whatever its kind."""

from ..files.envelope import counter, listed
from ..spaces.actions import Actions
from ..spaces.features import Features
from ..support.checks import Record, finite, fraction, positive
from ..support.random_stream import RandomStream
from .ledger import Ledger
from .skill import Allowance
from .stagger import Stagger


class Core:
    def __init__(
        self, actions: Actions, features: Features | None, gamma: float, interval: float, seed: int | None
    ) -> None:
        self.actions, self.features = actions, features
        self.gamma = fraction(gamma, "gamma")
        self.interval = positive(interval, "interval")
        self.stream = RandomStream(seed)
        self.decisions = 0
        self.edits = 0  # calls that changed values without a decision
        # For `inspect`: the rewards and episodes' ends that learners have had, since so many decisions.
        self.paid = self.endings = self.watched_from = 0
        self.busy = False
        self.longest_whim = 1  # decisions for which an exploring move may be kept; a training run may raise it
        self.stagger, self.ledger = Stagger(), Ledger()
        self.allowances = Allowance(), Allowance()  # for frozen NPCs, which may change nothing saved, and learners
        self.usual_regret = 0.0  # of the exploring moves that careful NPCs have weighed

    def enter(self) -> None:
        """Claim the policy for one call. The caller clears `busy` when it is done."""
        if self.busy:
            raise RuntimeError(
                "this policy is in the middle of a call on another thread. Keep its controllers on one thread, "
                "or put a lock around them; only save and to_bytes may run beside them."
            )
        self.busy = True

    def pack_choosing(self) -> Record:
        """What the chooser has learned."""
        return {
            "ledger": self.ledger.pack(),
            "allowance": self.allowances[1].pack(),
            "usual_regret": self.usual_regret,
            "edits": self.edits,
            "watched": (self.paid, self.endings, self.watched_from),
        }

    def restore_choosing(self, record: Record) -> None:
        self.ledger.restore(record["ledger"])
        self.allowances[1].restore(record["allowance"])
        self.usual_regret = abs(finite(record["usual_regret"], "a regret"))
        self.edits = counter(record["edits"], "edits")
        self.paid, self.endings, self.watched_from = [
            counter(each, "a count") for each in listed(record["watched"], "counts")
        ]
