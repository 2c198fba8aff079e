"""One parser for each idea in English text: sentences, terms, quantities, dates, modals, exceptions, placeholders."""
