"""Puts newly recorded questions into their groups."""

from askonce.inbox import meaning
from askonce.knowledge_base import KnowledgeBase
from askonce.store.collections import BY_NAME


def place(kb: KnowledgeBase, collection: str) -> None:
    with kb.store.write() as db:
        found = db.execute(
            f"""SELECT g.id, placed, sent, text FROM inbox_groups g JOIN inbox_wordings w ON w.group_id = g.id
                WHERE collection_id = {BY_NAME} AND proposal = '' ORDER BY placed DESC, w.id""",
            [collection],
        ).fetchall()
        first: dict[int, int] = {}
        labels = [first.setdefault(row[0], at) for at, row in enumerate(found) if row[1]]
        if len(labels) < len(found):
            points = meaning.word_points([kb.tokeniser.analyse(row[3]) for row in found])
            for at, leader in enumerate(meaning.group(points, labels, 0.6, lambda a, b: found[a][2] != found[b][2])):
                if found[at][0] != found[leader][0]:
                    db.execute(
                        "UPDATE inbox_wordings SET group_id = ? WHERE group_id = ?", [found[leader][0], found[at][0]]
                    )
                    db.execute("DELETE FROM inbox_groups WHERE id = ?", [found[at][0]])
        db.execute(f"UPDATE inbox_groups SET placed = 1 WHERE collection_id = {BY_NAME}", [collection])
