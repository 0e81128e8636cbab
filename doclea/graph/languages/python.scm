(comment) @comment

; Definitions
(class_definition name: (_) @name body: (_) @body) @definition.class
(class_definition
  name: (_) @name
  superclasses: (argument_list [(identifier) (attribute) (subscript)] @extends)) @definition.class
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(decorated_definition
  (decorator [(identifier) @_name (attribute attribute: (_) @_name)])
  (function_definition name: (_) @name) @definition.function
  (#any-of? @_name "property" "cached_property" "setter" "deleter" "abstractproperty")
  (#set! getter))
(decorated_definition
  (decorator [(identifier) @_name (attribute attribute: (_) @_name)])
  (function_definition name: (_) @name) @definition.function
  (#any-of? @_name "overload" "abstractmethod")
  (#set! stub))
(decorated_definition
  (decorator (identifier) @static)
  (function_definition name: (_) @name) @definition.function
  (#eq? @static "staticmethod"))
(decorated_definition
  (decorator (identifier) @on_class)
  (function_definition name: (_) @name) @definition.function
  (#eq? @on_class "classmethod"))
(decorated_definition
  (decorator [(identifier) (attribute) (call)] @_name)
  (function_definition name: (_) @name) @definition.function
  (#match? @_name "^([a-z_]+[.])?fixture([(]|$)")
  (#set! fixture)
  (#set! takes_fixtures))
((function_definition name: (_) @name) @definition.function (#match? @name "^test") (#set! takes_fixtures))
((class_definition name: (_) @name superclasses: (argument_list (_) @_base)) @definition.class
  (#match? @_base "^([a-z_]+[.])?Protocol([^A-Za-z]|$)")
  (#set! structural))
(type_alias_statement . (type (identifier) @name) (type) @type) @definition.type
(module
  (expression_statement
    (assignment left: (identifier) @name type: (_) @_kind right: (_) @type) @definition.type
    (#match? @_kind "TypeAlias$")))
(module
  (expression_statement
    (assignment
      left: (identifier) @name
      right: (call function: (_) @_kind arguments: (_ (keyword_argument name: (_) @_key value: (_) @type)))) @definition.type
    (#match? @_kind "TypeVar$")
    (#eq? @_key "bound")))
(module
  (expression_statement
    (assignment
      left: (identifier) @name
      right: (call function: (_) @_kind arguments: (_ . (string) (keyword_argument name: (_) @_key value: (_) @type)?)))
    (#match? @_kind "TypeVar$")
    (#eq? @_key "bound")) @type_parameter)
(class_definition type_parameters: (_ (type [(identifier) @name (constrained_type . (_ (_) @name) . (_) @type)]) @type_parameter))
(function_definition type_parameters: (_ (type [(identifier) @name (constrained_type . (_ (_) @name) . (_) @type)]) @type_parameter))
(module
  (expression_statement
    (assignment left: (identifier) @name right: (subscript value: (_) @_kind) @type) @definition.type
    (#match? @_kind "^(t[.]|typing[.])?(Union|Optional|[Ll]ist|[Ss]et|[Dd]ict|[Tt]uple|Sequence|Mapping)$")))
(lambda body: (_) @body) @lambda
(lambda body: (_) @value @return)
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

; Bindings
(parameters (identifier) @name @parameter)
(lambda_parameters (identifier) @name @parameter)
(default_parameter name: (_) @name @optional) @parameter
(typed_parameter . (identifier) @name type: (_) @type) @parameter
(typed_default_parameter name: (_) @name @optional type: (_) @type) @parameter
(parameters [(list_splat_pattern (_) @name) (dictionary_splat_pattern (_) @name)] @parameter @variadic)
(typed_parameter [(list_splat_pattern (_) @name) (dictionary_splat_pattern (_) @name)] @variadic) @parameter
(assignment
  left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @name
  type: (_)? @type
  right: (_)? @value) @variable
(assignment
  left: (attribute object: (identifier) @receiver attribute: (_) @name)
  type: (_)? @type
  right: (_)? @value) @assign
(assignment
  left: (pattern_list (attribute object: (identifier) @receiver attribute: (_) @name) @part)
  right: (_) @value) @assign
(global_statement (identifier) @name (#set! global)) @variable
(named_expression name: (_) @name value: (_) @value) @variable
(for_statement left: (_) @name @variable right: (_) @value (#set! element) (#set! hidden))
(for_in_clause left: (_) @name @variable right: (_) @value (#set! element) (#set! whole_scope))
(with_statement
  . "with"
  (with_clause (with_item (as_pattern . (_) @value alias: (as_pattern_target (_) @name)) @variable))
  (#set! hidden)
  (#set! through "__enter__"))
(with_statement
  "async"
  (with_clause (with_item (as_pattern . (_) @value alias: (as_pattern_target (_) @name)) @variable))
  (#set! hidden)
  (#set! through "__aenter__"))
(except_clause (as_pattern . (_) @type alias: (as_pattern_target (_) @name)) @variable (#set! hidden))
(if_statement
  condition: (call function: (identifier) @_test arguments: (argument_list . (identifier) @name . [(identifier) (attribute)] @type))
  consequence: (_) @body
  (#eq? @_test "isinstance")) @narrow
(return_statement (_) @value) @return

; Imports
(import_statement name: (dotted_name) @module) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @name) @import
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module (wildcard_import) @wildcard) @import

; Expressions and types
(call function: (_) @callee) @call
(decorator [(identifier) (attribute)] @callee) @call
(assignment
  right: (call
    function: [(identifier) @_name (attribute attribute: (_) @_name)]
    arguments: (argument_list . (_) @type . (_) @value .)) @cast
  (#eq? @_name "cast"))
(attribute object: (_) @receiver attribute: (_) @name) @member
(subscript value: (_) @value) @index
(await (_) @value) @unwrap
(assignment right: (assignment right: (_) @value) @inner)
(assignment right: (parenthesized_expression (_) @value) @inner)
(attribute object: (parenthesized_expression (_) @value) @inner)
(assignment right: (list . (call) @value) @array)
(list_comprehension body: (call) @value) @array
(conditional_expression . (_) @value (_) (_) @value .) @either
(boolean_operator left: (_) @value "or" right: (_) @value) @either
(type (_) @value) @inner
(type (binary_operator left: (_) @value right: (_) @value) @either)
(type (binary_operator left: (binary_operator left: (_) @value right: (_) @value) @either))
(union_type (_) @value (_) @value) @either
(generic_type (identifier) @value (type_parameter) @argument) @generic
(member_type (_) @receiver (identifier) @name) @member

(argument_list [(identifier) (attribute)] @reference)
(keyword_argument value: [(identifier) (attribute)] @reference)
(pair value: [(identifier) (attribute)] @reference)
((attribute object: (identifier) @reference) (#match? @reference "^[A-Z].*[a-z]"))

; Filters, tags and globals for templates
((decorated_definition
  (decorator [(attribute attribute: (_) @_register) (call function: (attribute attribute: (_) @_register))])
  (function_definition name: (_) @value)) @provide.helper
  (#match? @_register "^((app_)?template_(filter|global|test)|filter|tag|simple_tag|simple_block_tag|inclusion_tag)$"))
((decorated_definition
  (decorator (call function: (attribute attribute: (_) @_register) arguments: (_ . (string (string_content) @name))))
  (function_definition name: (_) @value)) @provide.helper
  (#match? @_register "^((app_)?template_(filter|global|test)|filter|tag)$"))
((decorated_definition
  (decorator
    (call
      function: (attribute attribute: (_) @_register)
      arguments: (_ (keyword_argument name: (_) @_key value: (string (string_content) @name)))))
  (function_definition name: (_) @value)) @provide.helper
  (#eq? @_key "name")
  (#match? @_register "^((app_)?template_(filter|global|test)|filter|tag|simple_tag|simple_block_tag|inclusion_tag)$"))
(call
  function: (attribute object: (identifier) @_library)
  arguments: (argument_list . (string (string_content) @name) . (identifier) @value)
  (#eq? @_library "register")) @provide.helper
(assignment
  left: (subscript value: (attribute attribute: (_) @_table) subscript: (string (string_content) @name))
  right: (_) @value
  (#any-of? @_table "filters" "globals" "tests")) @provide.helper
