; What a file exports. by_file.py makes routes of it by the file's path.
((export_statement
  [(function_declaration name: (_) @route) (lexical_declaration (variable_declarator name: (identifier) @route))
   (export_clause (export_specifier (identifier) @route .))])
  (#any-of? @route "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#set! name "called"))
((export_statement "default" value: (call_expression) @route) (#set! name "=default") (#set! handler "itself"))
((export_statement "default" @route [declaration: (_) value: [(identifier) (arrow_function) (function_expression)]])
  (#set! name "=default"))
