"""What asking four applications as one loses of the right lines shown, against asking the right one alone."""

import statistics
from contextlib import ExitStack

from benchmarks.plain_questions import applications, shows_right_lines
from benchmarks.repos import arguments, export
from doclea import Project
from doclea.group import ProjectGroup


def main() -> None:
    options = arguments(__doc__).parse_args()
    with ExitStack() as stack:
        projects, asked = {}, []
        for (github, commit), questions in applications(options.data).items():
            root = export(options.clones, github, commit, options.work / github.replace("/", "+"))
            projects[root.name] = stack.enter_context(Project.open(root))
            projects[root.name].scan()
            asked += [(root.name, question) for question in questions if question["relevant"]]
        group, rows = ProjectGroup(projects, list(projects)), []
        for name, question in asked:
            own = projects[name]
            alone, together = (each.context(question["query"], keywords=question["keywords"]) for each in (own, group))
            shown = [shows_right_lines(each.text, own.root, question["relevant"]) for each in (alone, together)]
            others = sum(entry.tokens for entry in together.evidence if entry.project != name)
            rows.append((name, *shown, others / together.metadata.total_tokens, not others))
    print(f"{'':28}   alone  as one  others: their tokens, and answers without them")
    for part in (*projects, "all"):
        columns = zip(*(row[1:] for row in rows if part in (row[0], "all")), strict=True)
        print(f"{part:28}", *(f"{statistics.fmean(column):7.3f}" for column in columns))


if __name__ == "__main__":
    main()
