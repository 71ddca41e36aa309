"""What a library's history holds, in a few words."""

from collections import Counter
from collections.abc import Sequence

from errdiff.messages.changes import WORST_FIRST
from errdiff.render.reasons import verdict_words
from errdiff.support.plural import plural
from errdiff.workflows.history.course import Course


def summary(package: str, courses: Sequence[Course]) -> str:
    releases = {stop.version for course in courses for stop in course.tested}
    grades = Counter(each.change.verdict for course in courses for each in course.boundaries)
    changes = ", ".join(
        f"{grades[grade]} {verdict_words(grade)}" for grade in WORST_FIRST if grades[grade]
    )
    ran = f"{plural(len(courses), 'case')} on {plural(len(releases), 'release')}"
    return f"{package}: {ran}; {f'changes: {changes}' if changes else 'no changes'}."
