import pytest

from differential.swipl import TOPICS, Topic, hornbook_differences


@pytest.mark.parametrize("topic", TOPICS)
def test_hornbook_gives_the_answers_recorded_from_swi_prolog(topic):
    differences = hornbook_differences(Topic(topic))
    assert not differences, "\n".join(differences)


def test_there_are_over_a_thousand_goals():
    assert sum(len(Topic(topic).goals) for topic in TOPICS) > 1000
