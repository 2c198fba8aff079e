"""The sentinel: does a proposal serve its objective, can it be done, and is it new?"""
