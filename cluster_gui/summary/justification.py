"""What is said of the evidence for a result: the choice of k, and how it stands up to other choices."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from cluster_gui.analysis.choice_of_k import ChoiceOfK, Criterion, present_k
from cluster_gui.analysis.sensitivity import HOLDS, Sensitivity
from cluster_gui.analysis.stability import DOUBTFUL, KEPT_SHARE, STABLE, planned_reruns
from cluster_gui.core.arrays import as_floats, as_ints
from cluster_gui.core.sheet import Field, Sheet, decimals, number_field, percent, text_field
from cluster_gui.core.text import Text, format_number, show
from cluster_gui.methods.result import Result
from cluster_gui.summary.sheets import BETTER

# Kaufman and Rousseeuw's reading of a mean silhouette above each value.
_STRUCTURES = {
    0.7: Text("strong structure"),
    0.5: Text("reasonable structure"),
    0.25: Text("weak structure, in which clusters touch"),
    -math.inf: Text("little or no structure of round clusters"),
}
_SHORT_NAMES = {"calinski_harabasz": "CH", "davies_bouldin": "DB", "adjusted_rand": "ARI"}


def silhouette_verdict(mean: float) -> Text:
    reading = next(text for least, text in _STRUCTURES.items() if mean > least)
    return Text("The mean silhouette is {value}: {reading}.", value=decimals(mean), reading=reading)


def k_sheet(choice: ChoiceOfK) -> Sheet:
    """A line for each k, in which the value that each criterion prefers stands out."""
    ks = as_ints(choice.ks)
    fields = [number_field("k", ks)]
    if (choice.found != ks).any():
        fields.append(number_field(Text("Clusters found"), choice.found))
    fields += [_criterion_field(choice, each) for each in choice.criteria if each.is_defined]
    votes = as_ints([choice.votes[k] for k in choice.ks])
    tip = Text("How many criteria prefer this k")
    fields.append(number_field(Text("Votes"), votes, lambda count: str(count or ""), tip))
    return Sheet(len(ks), fields, Text("The indices for each k"))


def _criterion_field(choice: ChoiceOfK, criterion: Criterion) -> Field:
    values, errors = criterion.values, criterion.errors
    largest = np.nanmax(np.abs(values))

    def cell(line: int) -> str:
        if errors is not None and np.isfinite(values[line]):
            return f"{decimals(values[line], 3)} ± {decimals(errors[line], 3)}"
        if 0.01 <= largest < 1e9:  # One number of decimals for the column, so that its digits line up.
            return decimals(values[line], int(np.clip(3 - math.floor(math.log10(largest)), 0, 3)))
        return format_number(values[line])

    title = f"{_SHORT_NAMES.get(criterion.id, criterion.name)} {BETTER[criterion.higher_is_better][0]}"
    return Field(
        criterion.name if criterion.id == "sse" else title,
        cell,
        values,
        lit={line for line, k in enumerate(choice.ks) if k == criterion.preferred},
        tip=Text("{name}: {meaning}", name=criterion.name, meaning=criterion.meaning),
    )


def k_legend(choice: ChoiceOfK) -> str:
    """How to read the table on paper, where its headings have no tips."""
    names = [
        f"{_SHORT_NAMES[each.id]} = {each.name}"
        for each in choice.criteria
        if each.is_defined and _SHORT_NAMES.get(each.id, "") not in str(each.name)
    ]
    reading = Text("Each criterion's preferred value is highlighted. An arrow points toward better values.")
    return show((reading, Text("Abbreviations: {names}.", names=names))) if names else str(reading)


def preferences(choice: ChoiceOfK) -> tuple[Text, ...]:
    """Which criteria prefer which k, the most favored first."""
    sentences = []
    for k, count in sorted(choice.votes.items(), key=lambda item: (-item[1], item[0])):
        names = [each.spoken_name for each in choice.voters if each.preferred == k]
        sentences.append(Text("{names} {count:prefers|prefer} k = {k}.", names=_and(names), count=count, k=k))
    return tuple(sentences)


def k_verdict(choice: ChoiceOfK) -> Text:
    favorites, total = choice.favorites, len(choice.voters)
    if not favorites:
        return Text("No criterion prefers any k.")
    count = choice.votes[favorites[0]]
    if len(favorites) > 1:
        return Text("The criteria are divided between k = {ks}.", ks=_and(favorites))
    return Text(
        "k = {k} has the most support: {count} of {total} criteria.", k=favorites[0], count=count, total=total
    )


def k_notes(choice: ChoiceOfK, result: Result) -> list[Text]:
    """What is missing from the table, and what in it comes from a sample or from another start."""
    reasons: dict[str, list[Text | str]] = {}
    for each in choice.criteria:
        if each.reason:
            reasons.setdefault(str(each.reason), []).append(each.name)
    notes = [
        Text("No preference from {names}. {reason}", names=_and(names), reason=reason)
        for reason, names in reasons.items()
    ]
    if sampled := {
        each.name: each.sampled_rows for each in choice.criteria if each.sampled_rows and each.is_defined
    }:
        least = min(sampled.values())
        notes.append(
            Text(
                "Estimated on samples of at least {rows} rows: {names}.",
                rows=least,
                names=_and(list(sampled)),
            )
        )
    if choice.criterion("gap").preferred == 1:
        notes.append(
            Text("By the gap statistic, two clusters fit this data no better than they fit uniform data.")
        )
    ends = {choice.ks[0], choice.ks[-1]} - {1, 2}  # There is no k below those to prefer.
    if open_ended := [each.name for each in choice.voters if each.preferred in ends]:
        notes.append(
            Text(
                "The best k for {names} is at an end of the range, and may lie beyond it.",
                names=_and(open_ended),
            )
        )
    if result.algorithm.given_count():
        notes.append(Text("The given centers suit one k only, so these runs chose their own starts."))
    return notes


def justification(choice: ChoiceOfK, result: Result) -> list[str]:
    """Paragraphs for a paper: how k was examined, what was found, and how far that supports the k used."""
    method = [
        Text(
            "To choose the number of clusters, {name} was run with k from {first} to {last}, and the "
            "partitions were compared by these criteria: {names}.",
            name=result.algorithm.about.name,
            first=choice.ks[0],
            last=choice.ks[-1],
            names=_and([each.spoken_name for each in choice.criteria if each.votes and each.is_defined]),
        )
    ]
    if (step := choice.ks[1] - choice.ks[0]) > 1:
        method.append(Text("The values of k were {step} apart.", step=step))
    if choice.criterion("sse").preferred:
        method.append(
            Text("The elbow is the k at which the SSE lies farthest below the line between its ends.")
        )
    if gap := choice.gap:
        method.append(
            Text(
                "The gap statistic (Tibshirani, Walther and Hastie 2001) compares the logarithm of the "
                "{dispersion} with its mean over {count} uniform reference sets, drawn along the data's "
                "principal axes. It prefers the least k with Gap(k) ≥ Gap(k+1) − s(k+1), where s is the "
                "standard error.",
                dispersion=Text("within-cluster sum of squares")
                if gap.squared
                else Text("within-cluster distances"),
                count=len(gap.simulated),
            )
        )
    return [show(tuple(method)), show((*preferences(choice), *_conclusion(choice, present_k(result))))]


def _conclusion(choice: ChoiceOfK, k: int) -> list[Text]:
    """It claims no more than the votes allow."""
    count, total = choice.votes[k], len(choice.voters)
    rivals = [each for each in choice.favorites if each != k]
    if not total:
        return [k_verdict(choice)]
    if k not in choice.ks:
        return [k_verdict(choice), Text("The adopted k = {k} was not among the values compared.", k=k)]
    if not rivals:
        sentence = Text(
            "With {count} of {total} criteria, k = {k} has more support than any other value, and was "
            "adopted.",
            count=count,
            total=total,
            k=k,
        )
    elif k in choice.favorites:
        sentence = Text(
            "The adopted k = {k} has as much support as k = {rivals}, so the choice between them rests on "
            "which clusters are easier to interpret.",
            k=k,
            rivals=_and(rivals),
        )
    else:
        sentence = Text(
            "The adopted k = {k} is preferred by {count} of {total} criteria, fewer than k = {rivals}, so it "
            "needs a reason from the subject matter.",
            k=k,
            count=count,
            total=total,
            rivals=_and(rivals),
        )
    sentences = [sentence]
    if np.isfinite(width := choice.criterion("silhouette").values[choice.ks.index(k)]):
        sentences.append(silhouette_verdict(width))
    for known in choice.criteria:
        if not known.votes and known.preferred:
            sentences.append(
                Text(
                    "The known classes had no vote. The clusters agree with them best at k = {k} "
                    "(adjusted Rand index {value}).",
                    k=known.preferred,
                    value=decimals(np.nanmax(known.values)),
                )
            )
    return sentences


def sensitivity_sheet(sensitivity: Sensitivity) -> Sheet:
    lines = sensitivity.variations
    agreements = as_floats([each.agreement for each in lines])
    agreement = number_field(
        Text("Adjusted Rand"),
        agreements,
        decimals,
        Text("Agreement with the present result: 1 is perfect, 0 is chance"),
    )
    fields = [
        text_field(Text("Choice"), [each.parameter.label for each in lines]),
        text_field(Text("Changed to"), [each.parameter.options[each.value] for each in lines]),
        text_field(Text("Verdict"), [each.verdict for each in lines]),
        number_field(Text("Clusters found"), as_ints([each.cluster_count for each in lines])),
        replace(agreement, shade=lambda line: max(0.0, agreements[line])),
        number_field(Text("Rows that move"), as_floats([each.moved for each in lines]), percent),
    ]
    return Sheet(len(lines), fields, Text("Agreement with the result when one choice is changed"))


def sensitivity_verdict(sensitivity: Sensitivity) -> Text:
    frail = [
        parameter.label
        for parameter, variations in sensitivity.by_choice().items()
        if any(each.agreement < HOLDS for each in variations)
    ]
    if not frail:
        return Text("The clusters hold under every alternative that was tried.")
    return Text(
        "The clusters hold under {count} of {total} alternatives, and depend on: {choices}.",
        count=len([each for each in sensitivity.variations if each.agreement >= HOLDS]),
        total=len(sensitivity.variations),
        choices=_and(frail),
    )


def sensitivity_findings(sensitivity: Sensitivity) -> tuple[Text, ...]:
    """A sentence for each kind of choice."""
    sentences = []
    for parameter, variations in sensitivity.by_choice().items():
        least = decimals(min(each.agreement for each in variations))
        if others := [
            Text("“{name}”", name=parameter.options[each.value])
            for each in variations
            if each.agreement < HOLDS
        ]:
            sentence = Text(
                "{choice}: the clusters change with {options} (agreement down to {least}).",
                choice=parameter.label,
                options=_and(others),
                least=least,
            )
        else:
            sentence = Text(
                "{choice}: the clusters hold (agreement at least {least}).",
                choice=parameter.label,
                least=least,
            )
        sentences.append(sentence)
    return tuple(sentences)


def sensitivity_method() -> Text:
    return Text(
        "The data was clustered again with one choice changed at a time. The clusters are said to hold if "
        "the adjusted Rand index between the two results is at least {least} (Steinley 2004).",
        least=HOLDS,
    )


def stability_method(result: Result) -> Text:
    return Text(
        "The data was clustered {count} more times: on {share} of the rows, in other orders, and with any "
        "other seeds (after Hennig 2007). A cluster is stable if its mean Jaccard similarity to its best "
        "match is at least {stable}, and unstable below {doubtful}.",
        count=sum(planned_reruns(result).values()),
        share=percent(KEPT_SHARE),
        stable=STABLE,
        doubtful=DOUBTFUL,
    )


def _and(items: Sequence[object]) -> object:
    *most, last = items
    if not most:
        return last
    joined = reduce(
        lambda one, other: Text("{one}, {other}", context="in a list", one=one, other=other), most
    )
    return Text("{most} and {last}", most=joined, last=last)
