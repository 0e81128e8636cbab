; What JavaScript and TypeScript share.
(comment) @comment

; Definitions
(function_declaration name: (_) @name body: (_) @body (#set! own_this)) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body (#set! own_this)) @definition.function
(class_declaration name: (_) @name body: (_) @body) @definition.class
(class name: (_)? @name body: (_) @body) @object.class
(method_definition name: (_) @name body: (_) @body) @definition.method
(method_definition ["get" "set"] @getter name: (_) @name) @definition.method
(method_definition "static" @static name: (_) @name) @definition.method
(function_expression name: (_)? @name body: (_) @body (#set! own_this)) @lambda
(generator_function name: (_)? @name body: (_) @body (#set! own_this)) @lambda
(arrow_function body: (_) @body) @lambda
(object) @object @body
(object (spread_element [(identifier) (member_expression) (call_expression)] @spread)) @object
; The options of a component or a store: `this` has the members of these groups.
(object (pair key: (_) @_group value: (object) @spread) (#any-of? @_group "methods" "computed" "actions" "getters" "reducers")) @object
(pair key: [(property_identifier) (string)] @name value: [(arrow_function) (function_expression) (class)] @value) @variable
([
  (variable_declarator
    name: (identifier) @name
    value: (call_expression function: (_) @_wrapper arguments: (arguments . [(arrow_function) (function_expression)] @value)))
  (pair
    key: (property_identifier) @name
    value: (call_expression function: (_) @_wrapper arguments: (arguments . [(arrow_function) (function_expression)] @value)))
] @variable
  (#match? @_wrapper "^((React|_)[.])?(useCallback|memo|forwardRef|debounce|throttle|once|memoize)$")
  (#set! wrapped))
; A function that is exported through a wrapper, or is a wrapped member of an object.
(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @name)
  right: (call_expression arguments: [
    (arguments [(arrow_function) (function_expression)] @value .)
    (arguments (call_expression arguments: (arguments [(arrow_function) (function_expression)] @value .)) .)
  ])
  (#any-of? @_target "exports" "module.exports")
  (#set! wrapped)) @export
(pair
  key: (property_identifier) @name
  value: (call_expression function: (identifier) arguments: (arguments . [(arrow_function "async") (function_expression "async")] @value .))
  (#set! wrapped)) @variable
(pair
  key: (property_identifier) @name
  value: [(identifier) (member_expression) (object) (new_expression)] @value
  (#set! hidden)) @variable
(object (shorthand_property_identifier) @name @value @variable (#set! hidden))
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope

; Bindings
(arrow_function parameter: (_) @name @parameter)
(for_in_statement left: (_) @name @variable "of" right: (_) @value (#set! element))
(for_in_statement left: (_) @name @variable "in")
(catch_clause parameter: (_) @name @variable)
(assignment_expression left: (identifier) @name right: (_) @value) @assign
(assignment_expression
  left: (member_expression object: (_) @receiver property: (_) @name)
  right: (_) @value
  (#not-match? @receiver "^(exports|module|module[.]exports)$")) @assign
(if_statement
  condition: (parenthesized_expression (binary_expression left: (identifier) @name "instanceof" right: (_) @type))
  consequence: (_) @body) @narrow
(return_statement (_) @value) @return
(arrow_function body: (expression) @value) @return
(shorthand_property_identifier_pattern) @name @key @destructure
(pair_pattern key: (_) @key value: (_) @name) @destructure
(object_assignment_pattern left: (_) @name) @destructure
(assignment_pattern left: (_) @name) @destructure

; Imports and exports
(import_statement . source: (_) @module) @import
(import_statement (import_clause (identifier) @alias) source: (_) @module (#set! name "default")) @import
(import_statement (import_clause (namespace_import (_) @alias)) source: (_) @module) @import
; The rules find a specifier's module. Waiting for it here would be slow in long lists.
(import_specifier name: (_) @name alias: (_)? @alias) @import
(export_specifier name: (_) @name alias: (_)? @alias) @import @reexport
(export_statement "*" @wildcard source: (_) @module @reexport) @import
(export_statement (namespace_export (_) @alias) source: (_) @module @reexport) @import
(export_statement (export_clause (export_specifier name: (_) @value alias: (_) @name) @export) !source)
(export_statement (export_clause (export_specifier name: (_) @name !alias) @export) !source)
(export_statement "default" [declaration: (_) value: (_)] @value (#set! name "default")) @export
(assignment_expression
  left: (member_expression) @_target
  right: (_) @value
  (#eq? @_target "module.exports")
  (#set! name "=")) @export
(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @name)
  right: (_) @value
  (#any-of? @_target "exports" "module.exports")) @export
(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @name)
  right: (call_expression) @value
  (#any-of? @_target "exports" "module.exports")
  (#set! made)) @export
(assignment_expression
  left: (member_expression) @_target
  right: (object (pair key: (property_identifier) @name value: (call_expression) @value) @variable)
  (#eq? @_target "module.exports"))
(variable_declarator
  name: (identifier) @value
  value: [(assignment_expression left: (_) @_target) (assignment_expression right: (assignment_expression left: (_) @_target))]
  (#eq? @_target "module.exports")
  (#set! name "=")) @export

(call_expression
  function: (member_expression property: (_) @_register)
  arguments: (arguments . (string) @name . (_) @value .)
  (#eq? @_register "component")) @provide.component
(call_expression
  function: (member_expression property: (_) @_register)
  arguments: (arguments . (string) @name . (_) @value .)
  (#any-of? @_register "registerHelper" "addFilter" "addGlobal" "registerFilter" "addShortcode")) @provide.helper

; Expressions
(member_expression object: (_) @receiver property: (_) @name) @member
(subscript_expression object: (_) @value) @index
(parenthesized_expression (_) @value .) @inner
(assignment_expression right: (_) @value) @inner
(augmented_assignment_expression left: (_) @value ["||=" "??="] right: (_) @value) @either
(array . (spread_element (_) @value)) @inner
(await_expression (_) @value) @unwrap
(array . (new_expression) @value) @array
(ternary_expression consequence: (_) @value alternative: (_) @value) @either
(binary_expression left: (_) @value ["||" "??"] right: (_) @value) @either
(decorator [(identifier) (member_expression)] @callee) @call

(arguments [(identifier) (member_expression)] @reference)
(pair value: (identifier) @reference)
(shorthand_property_identifier) @reference
((member_expression object: (identifier) @reference) (#match? @reference "^[A-Z].*[a-z]"))
