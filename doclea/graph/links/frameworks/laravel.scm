([(scoped_call_expression name: (_) @_name) (member_call_expression name: (_) @_name)] @router
  (#eq? @_name "group") (#match? @router "^(\\\\?Route::|\\$router)")
  (#set! path ".prefix.0 0.prefix") (#set! namespace ".name.0 .as.0 0.as") (#set! owner ".controller.0 0.controller")
  (#set! on "*{file}") (#set! nested))
([(scoped_call_expression name: (_) @_verb) (member_call_expression name: (_) @_verb)] @route
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "options" "any") (#match? @route "^(\\\\?Route::|\\$router)")
  (#set! path "0") (#set! method "called") (#set! handler "1") (#set! name ".name.0") (#set! on "*{file}") (#set! nested))
([(scoped_call_expression name: (_) @_name) (member_call_expression name: (_) @_name)] @route
  (#eq? @_name "match") (#match? @route "^\\\\?Route::")
  (#set! method "0") (#set! path "1") (#set! handler "2") (#set! name ".name.0") (#set! on "*{file}") (#set! nested))
((scoped_call_expression scope: (_) @_on name: (_) @_name) @route (#eq? @_on "Route") (#any-of? @_name "view" "redirect")
  (#set! path "0") (#set! method "=GET") (#set! name ".name.0") (#set! on "*{file}") (#set! nested) (#set! inline))
([(scoped_call_expression name: (_) @_name) (member_call_expression name: (_) @_name)] @resource
  (#any-of? @_name "resource" "apiResource") (#match? @resource "^\\\\?Route::")
  (#set! path "0") (#set! handler "1") (#set! only ".only.0 2.only") (#set! except ".except.0 2.except")
  (#set! method "called") (#set! on "*{file}") (#set! nested))
; A file of routes that is loaded inside a group.
([(require_expression (_) @child) (require_once_expression (_) @child) (include_expression (_) @child)] @mount
  (#match? @mount "routes/|__DIR__") (#set! on "*{file}") (#set! nested) (#set! path "=") (#set! replaces))
((member_call_expression name: (_) @_name arguments: (_ . (argument [(function_call_expression) (binary_expression)]) @mount))
  (#eq? @_name "group") (#set! child "itself") (#set! nested) (#set! path "=") (#set! replaces))

((function_call_expression function: (_) @_name) @named (#any-of? @_name "route" "to_route") (#set! name "0"))
((member_call_expression object: (_) @_on name: (_) @_name) @named (#eq? @_name "route") (#match? @_on "^redirect\\(") (#set! name "0"))
((function_call_expression function: (_) @_name) @request (#eq? @_name "redirect") (#set! url "0") (#set! method "=GET") (#set! page))
([(member_call_expression object: (_) @_on name: (_) @_verb) (scoped_call_expression scope: (_) @_on name: (_) @_verb)
  (function_call_expression function: (name) @_on @_verb)] @request
  (#match? @_verb "^(get|post|put|patch|delete|head)(Json)?$") (#match? @_on "(?s)^(\\$this(->.*\\))?|Http.*|[a-z]+(Json)?|actingAs.*|.*[cC]lient)$")
  (#set! url "0") (#set! method "called"))
((member_call_expression object: (_) @_on name: (_) @_name) @request (#any-of? @_name "call" "json" "request")
  (#match? @_on "^\\$this|[cC]lient") (#set! method "0") (#set! url "1"))

((function_call_expression function: (_) @_name) @render (#eq? @_name "view")
  (#set! template "0") (#set! dotted) (#set! finds "views/{name}.*"))
((scoped_call_expression scope: (_) @_on name: (_) @_name) @render (#eq? @_on "Route") (#eq? @_name "view")
  (#set! template "1") (#set! dotted) (#set! finds "views/{name}.*"))
([(member_call_expression object: (_) @_on name: (_) @_name) (scoped_call_expression scope: (_) @_on name: (_) @_name)] @render
  (#match? @_name "^(view|markdown|make)$") (#not-match? @_on "(?i)app(\\(\\))?$")
  (#set! template "0") (#set! dotted) (#set! finds "views/{name}.*"))
([(scoped_call_expression scope: (_) @_on name: (_) @_name) (function_call_expression function: (name) @_on @_name)] @render
  (#match? @_on "^[Ii]nertia$") (#any-of? @_name "render" "inertia")
  (#set! template "0") (#set! finds "Pages/{name}.* pages/{name}.*"))

; `[Controller::class, 'method']`, a call on a facade, and a key in the container.
((array_creation_expression . (_ . (class_constant_access_expression) @owner .) . (_ . [(string) (encapsed_string)] @name .) .) @reference)
((scoped_call_expression scope: [(name) (qualified_name)] @owner) @reference (#not-eq? @owner "Route")
  (#set! name "called") (#set! through "getFacadeAccessor") (#set! calls))
((member_call_expression name: (_) @_name arguments: (_ . (_ (string) @name) . (_ (_) @maker))) @binding
  (#any-of? @_name "bind" "singleton" "scoped" "instance"))
((array_element_initializer . (string) @name . (class_constant_access_expression) @maker) @binding)
