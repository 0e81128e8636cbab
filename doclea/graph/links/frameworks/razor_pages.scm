; The handlers of a page. by_file.py reads each one's method from its name.
((method_declaration name: (identifier) @route) (#match? @route "^On(Get|Post|Put|Patch|Delete)") (#set! certain))
