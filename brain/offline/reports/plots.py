"""Pictures of a policy: its learning curve, and its choices and values over two features."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...files.atomic import replacing
from ...policy.base import Policy
from ...policy.listing import Listing
from ...spaces.actions import Action
from ...support.checks import options, show
from ...support.extras import needs

with needs("train"):
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

_Axis = tuple[str, list[str], np.ndarray]  # its name, its levels in words, and each state's level


def plot(policy: Policy[Action], path: str | os.PathLike[str], *, features: Sequence[str] | None = None) -> None:
    """Draw to .png or .svg. features: the one or two to map, by default the first; others are averaged by visits."""
    kind = Path(path).suffix.lower()[1:]
    if kind not in ("png", "svg"):
        raise ValueError(f"cannot draw to {path}: the name must end in .png or .svg")
    listing = policy.listing()
    mapped = listing is not None and len(listing.values) > 0
    if not mapped and not policy.curve:
        raise ValueError("this policy has no states and no learning curve to draw")
    with matplotlib.rc_context({"text.parse_math": False}):  # a $ in a name stays a $
        count = 2 * mapped + bool(policy.curve)
        figure = Figure(figsize=(5.2 * count, 4.6), layout="constrained")
        panels = list(figure.subplots(1, count, squeeze=False)[0])
        if policy.curve:
            panels[0].plot(*zip(*policy.curve, strict=True))
            panels[0].set(title="Learning curve", xlabel="decisions", ylabel="mean return while exploring")
            panels[0].locator_params(axis="x", nbins=5)
        if mapped and listing is not None:
            names = [policy.core.actions.words(action) for action in listing.actions]
            _draw_maps(listing, names, _axes(policy, listing, features), figure, *panels[-2:])
        with replacing(path) as draft:
            figure.savefig(draft, format=kind)


def _axes(policy: Policy[Action], listing: Listing, wanted: Sequence[str] | None) -> list[_Axis]:
    """Without features, the parts of tuple states stand in for them."""
    axes: dict[str, _Axis] = {}
    if policy.core.features is not None and listing.levels is not None:
        for feature, levels in zip(policy.core.features.each, listing.levels.T, strict=True):
            axes[feature.name] = feature.name, [feature.words(level) for level in range(feature.size)], levels
    else:
        states = listing.states()
        split = {len(state) if isinstance(state, tuple) else 0 for state in states}
        parts = list(zip(*states, strict=True)) if len(split) == 1 and 0 not in split else [tuple(states)]
        for place, part in enumerate(parts):
            ordered = sorted(set(part), key=lambda x: (0, x) if isinstance(x, (int, float)) else (1, repr(x)))
            level = {value: number for number, value in enumerate(ordered)}
            name = f"state[{place}]" if len(parts) > 1 else "state"
            axes[name] = name, [str(value) for value in ordered], np.array([level[value] for value in part])
    names = list(wanted or list(axes)[:2])
    if wrong := [name for name in names if name not in axes]:
        raise ValueError(f"{show(wrong[0])} is not a feature; they are {options(wrong[0], axes)}")
    if len(names) > 2:
        raise ValueError(f"a map has one or two features, got {len(names)}")
    return [*(axes[name] for name in names), ("", [""], np.zeros(len(listing.values), int))][:2]


def _draw_maps(
    listing: Listing, names: list[str], axes: list[_Axis], figure: Figure, choice_panel: Axes, value_panel: Axes
) -> None:
    values, visits = listing.values, listing.visits
    sizes = [min(len(words), 500) for _, words, _ in axes]  # more than this could not be seen
    x, y = (levels.astype(int) * size // len(words) for (_, words, levels), size in zip(axes, sizes, strict=True))
    weights = visits + 1e-9 * listing.known  # an untried action has no say
    weights[np.arange(len(values)), listing.best] += 1e-12
    totals, sums = np.zeros((2, sizes[1], sizes[0], values.shape[1]))
    np.add.at(totals, (y, x), weights)
    np.add.at(sums, (y, x), weights * values)
    means = np.ma.masked_where(totals == 0, sums / np.where(totals > 0, totals, 1))
    best = means.max(axis=2)
    votes = np.zeros_like(totals)
    np.add.at(votes, (y, x, listing.best), weights.sum(axis=1))
    choices = np.ma.masked_where(np.ma.getmaskarray(best), votes.argmax(axis=2))
    colours = matplotlib.colormaps["tab10"]
    choice_panel.imshow(
        choices % 10, colours, vmin=-0.5, vmax=9.5, origin="lower", aspect="auto", interpolation="nearest"
    )
    shown = [int(at) for at in np.unique(choices.compressed())[:10]]
    keys = [Patch(color=colours(at % 10), label=f" {names[at]}") for at in shown]
    choice_panel.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.colorbar(value_panel.imshow(best, origin="lower", aspect="auto", interpolation="nearest"))
    for panel, title in (choice_panel, "Best action"), (value_panel, "Value"):
        panel.set(title=title, xlabel=axes[0][0], ylabel=axes[1][0])
        for axis, (_, words, _), size in zip((panel.xaxis, panel.yaxis), axes, sizes, strict=True):
            ticks = range(0, size, 1 + size // 11)
            axis.set_ticks(ticks, [words[tick * len(words) // size][:24] for tick in ticks], fontsize=8)
        panel.set_xticklabels(panel.get_xticklabels(), rotation=45, ha="right", rotation_mode="anchor")
