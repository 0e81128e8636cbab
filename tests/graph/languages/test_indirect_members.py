"""Members that a library, a wrapper or a compiler stands in front of."""

import pytest

from tests.graph.resolve.sample import Sample, check_calls


def test_a_zustand_store():
    check_calls({
        "store.ts": """
            import { create } from 'zustand';
            import { devtools, persist } from 'zustand/middleware';
            const slice = (set) => ({ drain() {} });
            export const useTank = create<Tank>()(devtools(persist((set, get) => ({
              fill: (n) => set({ n }),
              ...slice(set), // => slice
            }), { name: 'tank' })));
        """,
        "use.ts": """
            import { useTank } from './store';
            import { useShallow } from 'zustand/react/shallow';
            function a() {
              const pour = useTank((s) => s.fill); // => store.ts:useTank
              pour(1); // => store.ts:useTank.fill
              const { drain } = useTank(useShallow((s) => ({ drain: s.drain }))); // => store.ts:useTank
              drain(); // => store.ts:slice.drain
              useTank.getState().fill(2); // => store.ts:useTank.fill
            }
        """,
    })  # fmt: skip


def test_pinia_and_redux_stores():
    check_calls({"a.js": """
        import { defineStore } from 'pinia';
        import { createSlice } from '@reduxjs/toolkit';
        const useCart = defineStore('cart', { state: () => ({}), actions: { add() {} } });
        const useUser = defineStore('user', () => { function login() {} return { login } });
        const todos = createSlice({ name: 'todos', reducers: { toggle(state) {} } });
        const { toggle } = todos.actions;
        function a() {
          useCart().add(); // => useCart useCart.actions.add
          useUser().login(); // => useUser useUser.login
          toggle(); // => todos.reducers.toggle
        }
    """})  # fmt: skip


def test_a_function_of_the_project_makes_no_store():
    check_calls({"a.js": """
        function create(options) { return options.other }
        const made = create({ run() {} }); // => create
        made.run(); // => ?run
    """})  # fmt: skip


def test_an_export_through_a_wrapper_is_its_function():
    check_calls({
        "a.js": """
            const guard = require('guard');
            exports.list = guard(async () => {});
            module.exports.show = guard('admin', guard(function () {}));
            exports.names = rows.map((row) => row);
        """,
        "b.js": "const a = require('./a');\na.list(); a.show(); // => a.js:list a.js:show",
    })  # fmt: skip


@pytest.mark.parametrize(
    "export", ["exports.list = guard(find);", "module.exports = { list: guard('admin', find), b: require('./b') };"]
)
def test_an_export_that_wraps_a_named_function_leads_to_it(export):
    sample = Sample({"a.js": f"function find() {{}}\n{export}", "b.js": "router.get('/', require('./a').list);"})
    assert sample.links("b.js", "references") == {("", "a.js:list")}
    assert sample.links("a.js", "references") == {("list", "a.js:find")}


def test_lombok():
    check_calls({
        "Gate.java": "class Gate { void latch() {} }",
        "Pen.java": """
            @lombok.Data @Builder class Pen {
                private Gate gate, spare;
                private boolean open;
                @Getter(AccessLevel.NONE) private Gate hidden;
                Gate getSpare() { return spare; }
            }
        """,
        "Keeper.java": """
            class Keeper {
                void work(Pen pen, Gate gate) {
                    pen.getGate().latch(); // => Pen.java:Pen.gate Gate.java:Gate.latch
                    pen.setOpen(pen.isOpen()); // => Pen.java:Pen.open Pen.java:Pen.open
                    pen.getSpare(); // => Pen.java:Pen.getSpare
                    Pen.builder() // => Pen.java:Pen
                        .gate(gate) // => Pen.java:Pen.gate
                        .build() // => Pen.java:Pen
                        .getGate(); // => Pen.java:Pen.gate
                    pen.getHidden().latch(); // => ?getHidden ?latch
                    pen.toString();
                }
            }
        """,
    })  # fmt: skip


def test_rails_callbacks():
    check_calls({"a.rb": """
        class Cheese < Record
          before_save :turn, if: :ripe?  # => ?before_save Cheese.turn Cheese.ripe?
          def turn; end
          def ripe?; end
        end
    """})  # fmt: skip


def test_a_mutation_runs_its_function():
    check_calls({
        "hooks.ts": """
            import { useMutation } from '@tanstack/react-query';
            export const useWater = () => {
              return useMutation({ mutationFn: async (pot) => {}, onSuccess() {} });
            };
        """,
        "use.ts": """
            import { useWater } from './hooks';
            function a() {
              const water = useWater(); // => hooks.ts:useWater
              water.mutateAsync(1); // => hooks.ts:useWater.mutationFn
              const { mutate } = useWater(); // => hooks.ts:useWater
              mutate(2); // => hooks.ts:useWater.mutationFn
            }
        """,
    })  # fmt: skip
