import pickle

import pytest

import metrics
import predcheck
from predcheck.options.settings import LABELS, OPTIONS
from predcheck.text.messages import Named, naming, with_flags, with_labels


def refusal(cohort, **options):
    with pytest.raises(predcheck.InputError) as raised:
        predcheck.evaluate(cohort, outcome="died", prediction="new", **options)
    return raised.value


def test_each_interface_words_an_option_in_its_own_way_and_units(cohort):
    error = refusal(cohort, min_sensitivity=1.5)
    assert error.message.named == [Named("min_sensitivity")]
    assert str(error) == "`min_sensitivity` must be above 0 and below 1, such as 0.05, not 1.5."
    assert with_flags(error.message) == "--min-sensitivity must be above 0 and below 1, such as 0.05, not 1.5."
    assert (
        with_labels(error.message, LABELS)
        == "“Sensitivity to rule out” must be above 0% and below 100%, such as 5%, not 150%."
    )
    assert "at most 100%, not 150%" in with_labels(refusal(cohort, cut="sensitivity=1.5").message, LABELS)


def test_users_text_is_never_taken_for_an_option():
    message = "Column '--weight {count}' is odd. " + naming("Give {missing}.", missing="{keep}")
    worded = with_labels(message, LABELS)
    assert worded == "Column '--weight {count}' is odd. Give {keep} under “Values that mean missing”."
    assert with_flags(pickle.loads(pickle.dumps(message))).endswith("Give --missing={keep}.")


@pytest.mark.parametrize("name", sorted(name for name in metrics.NAMES if OPTIONS[name].limits))
@pytest.mark.parametrize("value", [-1, 0, 1, 2])
def test_an_option_admits_what_the_metrics_admit(name, value):
    try:
        metrics.Given(**{name: value})
    except metrics.InputError:
        assert OPTIONS[name].fault_in(value)
    else:
        assert OPTIONS[name].fault_in(value) is None
