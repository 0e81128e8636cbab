; fetch, axios, ky, Angular's HttpClient, jQuery, supertest, Playwright and generated clients.
((call_expression function: (_) @_maker arguments: (arguments . (object) @_options)) @client
  (#match? @_maker "(create\\w*|extend)$") (#match? @_options "baseU[Rr][Ll]|prefixUrl")
  (#set! url "0.baseURL 0.baseUrl 0.prefixUrl"))

((call_expression function: [(identifier) @_name (member_expression property: (_) @_name)]) @request
  (#match? @_name "^(\\$?fetch|ofetch|use(Lazy)?Fetch|useSWR\\w*|axios|ky|ajax|request)$")
  (#set! url "0.url 0") (#set! method "1.method 0.method 0.type =GET") (#set! on "receiver"))
((new_expression constructor: (identifier) @_name) @request (#any-of? @_name "Request" "EventSource" "WebSocket")
  (#set! url "0") (#set! method "1.method =GET"))
((call_expression function: (member_expression property: (_) @_name) arguments: (arguments . (string) @_first)) @request
  (#eq? @_name "open") (#match? @_first "^.(?i:get|post|put|patch|delete).$") (#set! method "0") (#set! url "1"))
((call_expression function: (member_expression property: (_) @_name)) @request (#any-of? @_name "goto" "visit" "redirect")
  (#set! url "0") (#set! method "=GET") (#set! page))
((call_expression function: (member_expression) @_name) @request (#match? @_name "^window\\.open$|location\\.(assign|replace)$")
  (#set! url "0") (#set! method "=GET") (#set! page))
((call_expression function: (member_expression property: (_) @_name)) @request (#eq? @_name "sendBeacon")
  (#set! url "0") (#set! method "=POST"))

; In TypeScript's grammar, `await a.get<T>(b)` calls `await a.get`.
((call_expression
  function: [(member_expression object: (_) @on property: (_) @_verb) (await_expression (member_expression object: (_) @on property: (_) @_verb))]) @request
  (#match? @_verb "^\\$?(?i:get|post|put|patch|delete|del|head|getJSON)$")
  (#match? @on "(?i)client|https?$|api|requests?(\\(.*\\))?$|axios|agent|supertest|instance$|^ky$|^\\$$")
  (#not-match? @on "(?i)mock|nock") (#set! url "0.url 0") (#set! method "called"))
((call_expression
  function: [(member_expression object: (_) @on property: (_) @_verb) (await_expression (member_expression object: (_) @on property: (_) @_verb))]
  arguments: (arguments . (_) @_first)) @request
  (#match? @_verb "^\\$?(?i:get|post|put|patch|delete|del|head)$") (#match? @_first "^[\"'`](/|\\$\\{|http)|\\+ *[\"']/")
  (#not-match? @on "(?i)mock|nock|cache|^rest$|router$") (#set! url "0") (#set! method "called"))

; Any call with a method and a URL among its options, and any that may be one of the project's own wrappers.
((call_expression arguments: (arguments (object (pair key: (_) @_url value: (_) @url) ) @_options)) @request
  (#eq? @_url "url") (#match? @_options "\\bmethod: ") (#set! method "-1.method 0.method") (#set! on "itself.receiver"))
((call_expression arguments: (arguments [(string) (template_string)] @_path)) @request (#match? @_path "^./\\w"))
((call_expression function: (_) @_callee arguments: (arguments (_) @_argument)) @request
  (#match? @_callee "(?i)(fetch|request|api|http|call|send|get|post|put|patch|del)\\w*$")
  (#match? @_argument "^[\"'`].*/|^(new )?[\\w.]*(?i:url|path|endpoint|route)"))
