"""Long lists of choices. Django renders a template for each choice, which takes a quarter of a second for 400."""

from html import escape
from typing import Any

from django import forms
from django.forms.boundfield import BoundWidget
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString


class LongSelect(forms.Select):
    """One choice from a flat list."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)
        choices = ((key, " selected" * (str(key) in chosen), label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', choices)
        return format_html("<select{}>{}</select>", flatatt({"name": name, **self.attrs, **(attrs or {})}), options)


def choice_box(choice: BoundWidget) -> SafeString:
    """One checkbox or radio button of a group, with its label."""
    option = choice.data
    wanted = {key: option[key] for key in ("type", "name", "value")} | option["attrs"]
    attributes = "".join(
        f" {key}" if value is True else f' {key}="{escape(str(value))}"'
        for key, value in wanted.items()
        if value is not False
    )
    return SafeString(f'<label class="check"><input{attributes}><span>{escape(str(option["label"]))}</span></label>')
