(comment) @comment
(namespace_definition name: (_) @name body: (_)? @body) @namespace

; Definitions
(class_declaration name: (_) @name body: (_) @body) @definition.class
(class_declaration name: (_) @name (base_clause (_) @extends)) @definition.class
(class_declaration name: (_) @name (class_interface_clause (_) @implements)) @definition.class
(class_declaration name: (_) @name body: (_ (use_declaration [(name) (qualified_name)] @extends))) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(interface_declaration name: (_) @name (base_clause (_) @extends)) @definition.interface
(trait_declaration name: (_) @name body: (_) @body) @definition.trait
(trait_declaration name: (_) @name body: (_ (use_declaration [(name) (qualified_name)] @extends))) @definition.trait
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_declaration name: (_) @name (class_interface_clause (_) @implements)) @definition.enum
(enum_declaration name: (_) @name body: (_ (use_declaration [(name) (qualified_name)] @extends))) @definition.enum
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(method_declaration name: (_) @name return_type: (_)? @type body: (_)? @body) @definition.method
(property_declaration type: (_)? @type (property_element name: (_ (name) @name))) @definition.field
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name) (#set! on_self)) @assign
(const_declaration (const_element . (name) @name)) @definition.constant
(enum_declaration name: (_) @type body: (_ (enum_case name: (_) @name) @definition.constant))
(anonymous_class (base_clause (_) @extends)? (class_interface_clause (_) @implements)? body: (_) @body) @object.class
[(anonymous_function return_type: (_)? @type body: (_) @body) (arrow_function return_type: (_)? @type body: (_) @body)] @lambda

; Bindings
[(simple_parameter type: (_)? @type name: (_) @name) (property_promotion_parameter type: (_)? @type name: (_) @name)] @parameter
(variadic_parameter name: (_) @name) @parameter @variadic
(assignment_expression left: [(variable_name) (list_literal)] @name right: (_) @value) @variable
(assignment_expression left: (member_access_expression object: (_) @receiver name: (name) @name) right: (_) @value) @assign
(foreach_statement . (_) @value "as" . [(variable_name) @name (pair (variable_name) @name .)] @variable (#set! element))
(catch_clause type: (_ . (_) @type) name: (_) @name) @variable
(if_statement condition: (_ (binary_expression left: (variable_name) @name "instanceof" right: (_) @type)) body: (_) @body) @narrow
(return_statement (_) @value) @return
(namespace_use_clause . [(name) (qualified_name)] @module alias: (_)? @alias) @import
([(require_expression (_) @module) (require_once_expression (_) @module) (include_expression (_) @module) (include_once_expression (_) @module)]) @import

; Expressions and types
(qualified_name) @path
(function_call_expression function: [(name) (qualified_name)] @callee) @call
[
  (member_call_expression object: (_) @receiver name: (name) @name)
  (nullsafe_member_call_expression object: (_) @receiver name: (name) @name)
  (scoped_call_expression scope: (_) @receiver name: (name) @name)
] @call
(object_creation_expression [(name) (qualified_name)] @type) @new
[
  (member_access_expression object: (_) @receiver name: (name) @name)
  (nullsafe_member_access_expression object: (_) @receiver name: (name) @name)
  (scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @name))
  (class_constant_access_expression . (_) @receiver (name) @name .)
] @member
[
  (parenthesized_expression (_) @value) (clone_expression (_) @value) (object_creation_expression (anonymous_class) @value)
  (named_type (_) @value) (optional_type (_) @value)
] @inner
(binary_expression left: (_) @value "??" right: (_) @value) @either
(conditional_expression body: (_) @value alternative: (_) @value) @either
(union_type . (_) @value . (_) @value) @either
(intersection_type) @all
((primitive_type) @builtin (#not-match? @builtin "mixed|object|callable|iterable"))

(class_constant_access_expression . [(name) (qualified_name)] @reference)
(scoped_call_expression scope: [(name) (qualified_name)] @reference)
