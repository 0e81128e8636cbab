; Comes after the patterns for calls, which it overrides.
(call_expression
  function: (identifier) @_function
  arguments: (arguments . (string) @module .)
  (#eq? @_function "require")) @require
(call_expression function: (import) arguments: (arguments . (string) @module)) @require

; Stores: zustand, Pinia, Redux Toolkit, TanStack Query's mutations and their kind.
(call_expression
  function: [(identifier) @maker (call_expression function: (identifier) @maker)] @callee
  arguments: (_) @arguments
  (#any-of? @maker "create" "createStore" "createWithEqualityFn" "defineStore" "createSlice" "reactive" "observable" "proxy"
    "useMutation" "createMutation")) @call
(call_expression
  function: (identifier) @callee
  arguments: (arguments . [
    (arrow_function body: (member_expression object: (identifier) property: (_) @selected))
    (call_expression arguments: (_ . (arrow_function body: (member_expression object: (identifier) property: (_) @selected))))
  ] .) @arguments
  (#match? @callee "^use[A-Z]")) @call
