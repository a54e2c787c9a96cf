"""The side of `suitecut collect` that runs inside pytest. The program embeds it, under another name."""
