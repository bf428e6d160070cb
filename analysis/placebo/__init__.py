"""Placebo tests: would random speeches give the same scores?"""
