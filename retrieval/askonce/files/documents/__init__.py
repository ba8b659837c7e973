"""FAQs written as prose: convert to one HTML tree → tidy → cut into blocks → find the questions → render the answers.

Only `reading` is for use from outside. It loads lxml, so it is imported when a document is met.
"""
