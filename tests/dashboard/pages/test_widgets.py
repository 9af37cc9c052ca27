import pytest
from django import forms
from django.test.html import parse_html

from dashboard.pages.widgets import LongSelect, choice_box
from tests.dashboard.pages.scenes import MARKUP

CHOICES = [("", "None"), (1, MARKUP), ('"', "A quote")]


@pytest.mark.parametrize("value", [None, 1, '"'])
def test_a_long_select_is_what_django_would_render(value):
    ours, theirs = (kind(choices=CHOICES).render("a", value, {"required": True}) for kind in (LongSelect, forms.Select))
    assert parse_html(ours) == parse_html(theirs)


@pytest.mark.parametrize("disabled", [False, True])
def test_a_choice_box_holds_what_django_would_render(disabled):
    class Form(forms.Form):
        people = forms.MultipleChoiceField(choices=CHOICES, widget=forms.CheckboxSelectMultiple, disabled=disabled)

    for choice in Form(initial={"people": [1]})["people"]:
        box, label = parse_html(choice_box(choice)).children
        assert (box, label.children) == (parse_html(choice.tag()), [choice.choice_label])
