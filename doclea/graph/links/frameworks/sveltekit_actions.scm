; The members of an object. by_file.py keeps those of `actions`.
((object [(pair key: (property_identifier) @route value: [(arrow_function) (function_expression)])
          (method_definition name: (property_identifier) @route)]))
