"""Records and replays the calls to models of a Python program. src/capture/protocol.ts describes what it sends.

`start` and the modules that it imports run in every process before the program, so they import nothing slow, such as
`typing`, `json` or `re`. All else is loaded when the program imports a client.
"""
