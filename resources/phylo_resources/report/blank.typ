// An empty page, which report/typesetting.py sets to make typst free its memory.
