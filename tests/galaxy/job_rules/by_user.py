"""Lets one Galaxy try several job configurations."""


def pick(user_email, tool_id, referrer):
    user = (user_email or "").partition("@")[0]
    is_routed = tool_id.startswith("triptych_") and user in referrer.params["users"].split(",")
    return user if is_routed else "host"
