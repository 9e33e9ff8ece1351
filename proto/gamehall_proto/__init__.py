"""Wire formats: the bus's messages, the journal, and the codecs of the client protocols."""
