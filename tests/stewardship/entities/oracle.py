"""What answers and scores call for, worked out the slow and obvious way. It imports nothing of the product."""

from itertools import combinations, product

COMPARED = ("name", "street", "city", "phone")


def reached(start, links):
    found = {start}
    while more := {end for link in links if found & set(link) for end in link} - found:
        found |= more
    return found


class Oracle:
    """`rows` are the records that remain, by key. `answers` are by pair of keys, of any record that there ever was.

    The rules are taken to merge a pair that agrees in `merge` fields, to ask about one that agrees in one fewer, and
    to join any chain of merging pairs.
    """

    def __init__(self, rows, answers, merge):
        self.rows, self.answers, self.merge = rows, answers, merge
        self.pairs = list(combinations(sorted(rows), 2))

    def implies(self, one, other):
        same = [pair for pair, answer in self.answers.items() if answer == "match"]
        ours, theirs = reached(one, same), reached(other, same)
        if other in ours:
            return "match"
        is_apart = any(self.answers.get(frozenset(pair)) == "distinct" for pair in product(ours, theirs))
        return "distinct" if is_apart else None

    def refuses(self, one, other, answer):
        rest = {pair: said for pair, said in self.answers.items() if pair != {one, other}}
        return {answer, Oracle(self.rows, rest, self.merge).implies(one, other)} == {"match", "distinct"}

    def agreement(self, one, other):
        return sum(self.rows[one][name] == self.rows[other][name] for name in COMPARED)

    def check_entities(self, entities):
        """This leaves open only which side a record takes where an answer parts records that would merge."""
        assert sorted(key for entity in entities for key in entity) == sorted(self.rows)
        of = {key: entity for entity in entities for key in entity}
        links = [pair for pair in self.pairs if self.implies(*pair) == "match" or self.agreement(*pair) >= self.merge]
        for one, other in self.pairs:
            if implied := self.implies(one, other):
                assert (of[one] == of[other]) == (implied == "match"), f"the answers make {one} and {other} {implied}"
        for entity in entities:
            assert reached(min(entity), [link for link in links if entity >= set(link)]) == entity, "merged for nothing"
        for one, other in links:
            across = (self.implies(*pair) for pair in product(of[one], of[other]))
            assert of[one] == of[other] or "distinct" in across, f"nothing keeps {one} from {other}"

    def check_questions(self, entities, asked):
        """Two entities with a doubtful pair are asked about once, unless an answer is between them. No others are.

        Their question may wait while a chain of other questions leads from one to the other.
        """
        new = asked - self.answers.keys()
        assert not [pair for pair in new if any(pair <= entity for entity in entities)], "asked within an entity"
        links = [*new, *entities]
        for one, other in combinations(entities, 2):
            across = set(map(frozenset, product(one, other)))
            doubtful = {pair for pair in across if self.agreement(*pair) >= self.merge - 1}
            is_wanted = doubtful and not any(self.implies(*pair) for pair in across)
            may_wait = doubtful & self.answers.keys() or other <= reached(min(one), links)
            expected = {0} if not is_wanted else {0, 1} if may_wait else {1}
            assert len(across & new) in expected, f"{across & new} are asked between {one} and {other}"
