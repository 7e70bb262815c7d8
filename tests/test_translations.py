import re

from cluster_gui.algorithms import all_algorithms
from cluster_gui.core.text import PLACEHOLDER
from scripts.update_catalog import read_catalog, source_messages


def test_every_message_is_translated_and_every_translation_used():
    translated = {message for message, text in read_catalog().items() if text}
    assert translated == source_messages(), "run scripts/update_catalog.py, then fill in the empty entries"


def test_translations_keep_their_placeholders():
    def names(template):
        return {name for name, singular, plural in PLACEHOLDER.findall(template) if not singular + plural}

    assert [message for message, text in read_catalog().items() if names(message[0]) != names(text)] == []


def test_no_message_names_a_setting_by_its_keyword():
    keywords = {name for each in all_algorithms() for name in each.parameters() if "_" in name}
    words = {word for text, _ in source_messages() for word in re.findall(r"\w+", PLACEHOLDER.sub("", text))}
    assert keywords & words == set()
