(comment) @comment

; Definitions
(class name: (_) @name superclass: (superclass (_) @extends)? body: (_)? @body) @definition.class
(module name: (_) @name body: (_)? @body) @definition.module
(class name: (_) @name body: (_ (call !receiver method: (_) @_include arguments: (_ (_) @extends))) (#any-of? @_include "include" "prepend")) @definition.class
(module name: (_) @name body: (_ (call !receiver method: (_) @_include arguments: (_ (_) @extends))) (#any-of? @_include "include" "prepend")) @definition.module
(assignment
  left: (constant) @name
  right: (call receiver: (constant) @_maker method: (_) @_new block: (_)? @body)
  (#any-of? @_maker "Struct" "Class" "Data")
  (#any-of? @_new "new" "define")) @definition.class
(method name: (_) @name body: (_)? @body (#set! whole)) @definition.function
(singleton_method name: (_) @name body: (_)? @body (#set! whole) (#set! static)) @definition.function
(singleton_class body: (_ (method name: (_) @name (#set! static)) @definition.function))
(singleton_class value: [(call) (identifier)] body: (_ (method name: (_) @name (#set! unlisted)) @definition.function))
(module body: (_ [(method name: (_) @name) (singleton_method name: (_) @name)] @definition.method))
(alias name: (_) @name (#set! whole)) @definition.function
(call
  !receiver
  method: (_) @_attribute
  arguments: (_ (simple_symbol) @name)
  (#any-of? @_attribute "attr_reader" "attr_accessor" "attr")
  (#set! getter)) @definition.field
[(block) (do_block) (lambda)] @scope

; Bindings
(assignment left: (constant) @name @constant right: (_) @value) @variable
(scope_resolution) @path

[(method_parameters (identifier) @name @parameter) (method_parameters (_ name: (identifier) @name) @parameter)]
[(block_parameters (identifier) @name @variable) (lambda_parameters (identifier) @name @variable)]
[(block_parameters (_ (identifier) @name @variable)) (lambda_parameters (_ (identifier) @name @variable))]
[(assignment left: (identifier) @name right: (_) @value) (operator_assignment left: (identifier) @name right: (_) @value)] @variable
[(left_assignment_list (identifier) @name @variable) (rest_assignment (identifier) @name @variable) (for pattern: (identifier) @name @variable)]
(rescue exceptions: (_ . (_) @type .)? variable: (_ (identifier) @name) @variable)
([(assignment left: (instance_variable) @name right: (_) @value) (operator_assignment left: (instance_variable) @name right: (_) @value)] @assign (#set! on_self))
(return (_ . (_) @value)) @return
(method body: (body_statement (_) @value @return .))
(singleton_method body: (body_statement (_) @value @return .))
(call
  !receiver
  method: (_) @_require
  arguments: (_ (string . (string_content) @module .) .)
  (#any-of? @_require "require" "require_relative" "autoload" "load")) @import

; Expressions. A bare name is a call unless it is a variable.
(call receiver: (_) @receiver method: [(identifier) (constant)] @name) @call
(call !receiver method: (identifier) @name (#not-match? @name "^(require|require_relative|include|attr_reader|attr_accessor|private|raise)$") (#set! on_self)) @call
([
  (call receiver: (identifier) @name @call) (body_statement (identifier) @name @call) (block_body (identifier) @name @call)
  (then (identifier) @name @call) (else (identifier) @name @call) (argument_list (identifier) @name @call)
  (_ condition: (identifier) @name @call) (_ right: (identifier) @name @call) (binary left: (identifier) @name @call)
  (unary (identifier) @name @call) (interpolation (identifier) @name @call) (element_reference (identifier) @name @call)
  (pair value: (identifier) @name @call) (array (identifier) @name @call) (if_modifier body: (identifier) @name @call)
  (unless_modifier body: (identifier) @name @call) (conditional (identifier) @name @call) (case (identifier) @name @call)
] (#set! on_self) (#set! or_variable))
((super) @name @call (#set! on_super))
(assignment left: (call) @inner)
((instance_variable) @name @member (#set! on_self))
[(parenthesized_statements (_) @value .) (assignment right: (_) @value) (operator_assignment right: (_) @value)] @inner
[(binary left: (_) @value "||" right: (_) @value) (conditional consequence: (_) @value alternative: (_) @value)] @either

; Rails names the methods that it will call.
(call
  !receiver
  method: (_) @_hook
  arguments: (_ (simple_symbol) @name @call)
  (#match? @_hook "^((prepend_|append_)?(before|after|around)_[a-z_]+|validate|helper_method)$")
  (#set! on_instance))
(call
  !receiver
  method: (_) @_hook
  arguments: (_ (pair key: (_) @_key value: (simple_symbol) @name @call))
  (#match? @_hook "^(before_|after_|around_|validate|rescue_from)")
  (#any-of? @_key "if" "unless" "with")
  (#set! on_instance))

; Rails gives these methods to every view.
(module name: (_) @_module body: (_ (method name: (_) @name) @provide.name) (#match? @_module "Helper$"))
(call
  !receiver
  method: (_) @_helper
  arguments: (_ (simple_symbol) @name @provide.name)
  (#eq? @_helper "helper_method"))

(argument_list [(constant) (scope_resolution)] @reference)
((call receiver: [(constant) (scope_resolution)] @reference method: (_) @_method) (#not-eq? @_method "new"))
