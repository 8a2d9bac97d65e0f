"""One NPC on a network: what it sees, one decision from start to end, and the steps that it leaves in the memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..policy import agent as seam
from ..policy.agent import Agent, Batch, Explanation, Mark, States, located
from ..policy.options import Options
from ..spaces.actions import Action, Terms
from ..support.checks import Record, finite, show, whole
from ..support.random_stream import RandomStream
from .choosing import NetworkChooser
from .claims import Claim, unpack_claim
from .experience import Observation, Step
from .heads import Choice, Keys
from .old_formats import upgraded_life
from .outlook import NOWHERE, Outlook
from .schooling import Schooling
from .transcripts import transcript

_BEST, _FORCED = seam.BEST, seam.FORCED  # as C numbers


class NetworkAgent(NetworkChooser):
    def __init__(self, schooling: Schooling, options: Options, stream: RandomStream) -> None:
        NetworkChooser.__init__(self, schooling, options, stream)
        self.layout, self.practises = schooling.model.layout, options.learns
        self.time = schooling.clock.now  # so that a run saved between episodes trains on the same frames
        # The decision in effect.
        self.seen: Observation | None = None
        self.seen_keys: Keys = ()
        self.choice: Choice = ()
        self.suggestion: Choice | None = None
        self.script: Choice | None = None  # the suggestion, or else what the script would probably have said
        self.value, self.explored = 0.0, False
        self.before = -1  # the number of the step that led to it
        self.claim: Claim | None = None

    def configure(self, options: Options) -> None:
        for name, given, allowed, instead in (
            ("alpha", options.alpha, None, "it has learning_rate=..."),
            ("rule", options.rule, "q", "it learns off-policy, from replay"),
            ("traces", options.traces, 0, "it has n_steps=..."),
            ("planning", options.planning, 0, "its replay memory does that job"),
        ):
            if given != allowed:
                raise ValueError(f"{name}={show(given)} is for tables and does not apply to a network: {instead}")
        Agent.configure(self, options)

    def look(self, state: object, terms: Terms) -> None:
        observation = self.observe(self.layout.senses.read(state), terms)
        keys = [self.keys_of(terms)] if observation.offers else None
        self.turn_to(Outlook(self.model, [observation], keys), 0)

    def decide_on(self, observation: Observation, terms: Terms) -> Action:
        """A first decision, on what has been read already."""
        self.turn_to(Outlook(self.model, [observation], [self.keys_of(terms)] if terms.offers else None), 0)
        return self.decide(0.0, seam.NO_LESSON, terms)

    def transcript(self) -> Record:
        """The state looked at, as a log holds it."""
        return transcript(self.layout, self.looked_at())

    def looked_at(self) -> Observation:
        return self.outlook.observations[self.index]

    def observe(self, pieces: tuple[bytes, ...], terms: Terms) -> Observation:
        layout, observation = self.layout, Observation.__new__(Observation)
        observation.pieces = pieces if layout.frames == 1 else layout.with_history(pieces, self.seen, self.choice)
        observation.legal, observation.offers = terms.legal, ()
        if terms.offers:
            observation.offers = layout.read_offers(terms.offers)
        elif self.seen is not None:  # an interruption that names no choices is taken to offer the last ones
            observation.offers = self.seen.offers
        return observation

    def keys_of(self, terms: Terms) -> Keys:
        return tuple([tuple(offer) for offer in terms.offers]) or self.seen_keys

    def needs_agents(self) -> bool:
        return self.layout.frames > 1 or bool(self.layout.described)

    def look_many(
        self, states: States, places: np.ndarray | None, agents: Sequence[Agent] | None, terms: Sequence[Terms] | None
    ) -> Batch:
        read, observations = self.layout.senses.read_many(states, places), []
        keys: list[Keys] | None = [] if self.layout.described else None
        own, given = self, self.core.actions.free
        try:
            for at in range(len(read)):
                if agents is not None:
                    own = agents[at]  # type: ignore[assignment]
                if terms is not None:
                    given = terms[at]
                observations.append(own.observe(read[at], given))
                if keys is not None:
                    keys.append(own.keys_of(given))
        except (TypeError, ValueError) as error:
            npc = len(observations) if places is None else int(places[len(observations)])
            raise located(error, "legal", npc) from None
        return Outlook(self.model, observations, keys)

    def look_at(self, batch: Any, index: int) -> None:
        self.turn_to(batch, index)

    def is_unchanged(self) -> bool:
        assert self.seen is not None
        now, count = self.looked_at(), len(self.layout.senses.blocks)
        return self.seen.pieces[:count] == now.pieces[:count] and self.seen.offers == now.offers

    def decide(self, reward: float, intervals: float, terms: Terms) -> Action:
        observation = self.looked_at()
        if intervals < 0 and self.seen is not None and self.layout.frames > 1:  # a pause adds nothing to the history
            observation = Observation(self.seen.pieces, observation.legal, observation.offers)
            self.turn_to(Outlook(self.model, [observation], [self.keys] if observation.offers else None), 0)
        suggestion = None if terms.suggestion is None else self.encode(terms.suggestion)
        if self.learns:
            greedy = self.greedy()
            if intervals >= 0:
                changed = suggestion is not None and suggestion[: self.heads.count] != self.choice[: self.heads.count]
                self.earn(reward, intervals, changed)
                self.before = self.learn(reward, intervals, observation, self.worth(greedy))
        choice: Any = self.choose(terms)
        if self.learns:
            self.script = suggestion if suggestion is not None or self.stretch is None else self.habit()
            self.explored = self.why == _FORCED or (choice != greedy and (self.why != _BEST or self.script is not None))
            self.value = self.worth(choice)
        self.seen, self.seen_keys, self.choice, self.suggestion = observation, self.keys, choice, suggestion
        self.outlook = NOWHERE
        if self.core.actions.listed:
            self.column = choice[0]
            return self.core.actions.first.members[self.column]
        if terms.forced is not None or self.following:  # as given, to the last digit
            return terms.suggestion if terms.forced is None else terms.forced
        return self.heads.decode(choice, self.keys)

    def finish(self, reward: float, intervals: float, terms: Terms | None) -> None:
        if self.learns and intervals >= 0:
            if terms is None:
                self.learn(reward, intervals, None, 0.0)
            else:
                self.learn(reward, intervals, self.looked_at(), self.worth(self.greedy()))
        self.close_stretch(reward, intervals, terms is None)
        self.before, self.seen, self.outlook = -1, None, NOWHERE

    def learn(self, reward: float, intervals: float, reached: Observation | None, future: float) -> int:
        """Store the decision in effect. `future` is in the critic's units."""
        assert self.seen is not None
        scale, schooling = self.model.rewards, self.schooling
        future = scale.offset + scale.unit * future
        step = Step(self.seen, self.choice, reward, intervals, reached, self.suggestion, self.explored, future, 0)
        discount = 0.0 if reached is None else self.core.gamma**intervals
        self.td_error = reward + discount * future - (scale.offset + scale.unit * self.value)
        number: int = schooling.remember(step, self.before)
        schooling.note_error(number, self.td_error - reward)
        if self.script is not None and self.script != self.choice:
            for head in range(len(self.choice)):
                self.model.tries[self.heads.tally_of(head, self.choice[head])] += self.choice[head] != self.script[head]
        if self.claim is not None:
            self.claim.step, self.claim.number, self.claim = step, number, None
        return number

    def practise(self, seconds: float) -> None:
        clock = self.schooling.clock
        if seconds >= 0:
            self.time = clock.advance(self.time + seconds)
        if clock.owed > 0.99 and not self.schooling.coached:
            self.schooling.practise(clock.take(seconds >= 0))

    def mark(self) -> Mark:
        self.claim = Claim()
        return self.claim

    def credit(self, mark: Mark, amount: float) -> None:
        assert isinstance(mark, Claim)
        self.schooling.credit(mark, amount)

    def explain(self, action: Action, terms: Terms) -> Explanation:
        assert self.seen is not None
        actions, heads, scale, pieces = self.core.actions, self.heads, self.model.rewards, self.seen.pieces
        near = [*actions.around(action, self.seen_keys), action]
        near = list(dict.fromkeys(near if terms.suggestion is None else [*near, terms.suggestion]))
        choices = [heads.encode(each, self.seen_keys) for each in near]
        values = scale.offset + scale.unit * self.model.values_of(self.seen, choices).astype(float)
        untried = [each for each, choice in zip(near, choices, strict=True) if heads.has_untried(choice)]
        senses = self.layout.senses
        by_action = dict(zip(near, values.tolist(), strict=True))
        return Explanation(senses.words(pieces), senses.decode(pieces), by_action, None, tuple(untried))

    def pack(self, in_episode: bool) -> Record:
        if not in_episode or self.seen is None:
            return {"time": self.time}
        return {
            "time": self.time,
            "pieces": self.seen.pieces,
            "offers": self.seen.offers,
            "choice": self.choice,
            "suggestion": self.suggestion,
            "script": self.script,
            "value": self.value,
            "explored": self.explored,
            "before": self.before,
            "stretch": self.pack_stretch(),
        }

    def restore(self, record: Record, action: Action, terms: Terms) -> None:
        self.time = max(0.0, min(finite(record["time"], "time"), self.schooling.clock.now))
        if action is None:
            return
        if "pieces" not in record:
            record = upgraded_life(record, action, self.schooling)
        offers = tuple([tuple([tuple(pieces) for pieces in offer]) for offer in record["offers"]])
        seen = Observation(tuple(record["pieces"]), terms.legal, offers)
        self.layout.check([seen])
        if [len(offer) for offer in offers] != [len(offer) for offer in terms.offers]:
            raise ValueError("the choices on offer do not fit their keys")
        self.seen, self.seen_keys = seen, self.keys_of(terms)
        self.choice = self.heads.checked(record["choice"], offers)
        self.suggestion, self.script = [
            None if record[name] is None else self.heads.checked(record[name], offers)
            for name in ("suggestion", "script")
        ]
        self.value, self.explored = finite(record["value"], "value"), bool(record["explored"])
        self.restore_stretch(record["stretch"])
        earlier = self.schooling.memory.get(whole(record["before"], "before", -1))
        if earlier is not None and earlier.next_state is not None and earlier.next_state.pieces == seen.pieces:
            self.before = record["before"]  # or else the policy is not the one saved on that frame
        self.column = self.choice[0] if self.core.actions.listed else 0

    def unpack_mark(self, packed: Any) -> Mark:
        return unpack_claim(packed, self.schooling.memory, self.layout)
