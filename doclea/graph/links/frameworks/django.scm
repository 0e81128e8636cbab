; A list of URL patterns is a router.
([(list (call function: (identifier) @_name)) (tuple (call function: (identifier) @_name))] @router (#any-of? @_name "path" "re_path" "url"))
((assignment left: (identifier) @_name right: (list) @router) (#eq? @_name "urlpatterns"))
((call function: (identifier) @_name) @router (#eq? @_name "i18n_patterns"))
((call function: (attribute object: (identifier) @on attribute: (_) @_name) arguments: (_) @router)
  (#match? @on "patterns|urls") (#any-of? @_name "append" "insert"))
((call function: (attribute object: (identifier) @on attribute: (_) @_name) arguments: (_ (_) @child)) @mount
  (#match? @on "patterns|urls") (#eq? @_name "extend"))
((augmented_assignment left: (identifier) @on right: (_) @child) @mount (#match? @on "patterns|urls"))
((list_splat (_) @child) @mount (#match? @child "(patterns|urls)$") (#set! nested))

((call function: (identifier) @_name arguments: (_ . (_) (call function: (identifier) @_include))) @mount
  (#any-of? @_name "path" "re_path" "url") (#eq? @_include "include")
  (#set! path "0") (#set! child "1.0") (#set! namespace "1.namespace 1.0.1") (#set! nested)
  (#set! module_router "urlpatterns") (#set! module_namespace "app_name") (#set! owner "called"))
((call function: (identifier) @_name arguments: (_ . (_) (attribute attribute: (_) @_urls))) @mount
  (#any-of? @_name "path" "re_path" "url") (#eq? @_urls "urls")
  (#set! path "0") (#set! child "1") (#set! nested) (#set! owner "called"))
((call function: (identifier) @_name arguments: (_ . (_) . [(identifier) (attribute) (call) (lambda) (keyword_argument) (comment)] @_view)) @route
  (#any-of? @_name "path" "re_path" "url") (#not-match? @_view "^include\\(|\\.urls$")
  (#set! path "0 route") (#set! handler "1 view") (#set! name "name") (#set! nested) (#set! owner "called"))
