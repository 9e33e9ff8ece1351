"""Answers to the queries that draw on several of the lower parts."""
