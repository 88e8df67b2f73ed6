# This machine, with more ranks than it has cores: for trying a study out, not for its times.
scheduler: local
binding: none
