# ruff: noqa: E501
from tests.graph.resolve.sample import check_calls


def test_packages_imports_and_implicit_this():
    sample = check_calls({
        "a/Base.java": "package a; public class Base { public void start() {} private void hide() {} public static class Part {} }",
        "a/Tools.java": "package a; public class Tools { public static Base make() { return null; } public static void help() {} }",
        "b/Peer.java": "package b; class Peer { Peer next; void next() {} }",
        "b/Job.java": """
            package b;
            import a.*;
            import static a.Tools.make;
            import java.util.List;
            import org.acme.log.Logger;
            class Job extends Base {
                Peer peer;
                Job() { super(); }  // => a/Base.java:Base
                void run(List<Peer> peers, Logger logger) {
                    start();  // => a/Base.java:Base.start
                    make().start();  // => a/Tools.java:Tools.make a/Base.java:Base.start
                    a.Tools.help();  // => a/Tools.java:Tools.help
                    new Part();  // => a/Base.java:Base.Part
                    peer.next.next();  // => b/Peer.java:Peer.next#2
                    var first = peers.get(0);
                    first.next();  // => b/Peer.java:Peer.next#2
                    peers.forEach(each -> each.next());  // => b/Peer.java:Peer.next#2
                    logger.start();
                    new Base() {  // => a/Base.java:Base
                        public void start() { run(null, null); }  // => Job.run
                    };
                }
            }
        """,
    })  # fmt: skip
    assert sample.resolve("b/Job.java").packages == ["org.acme.log"]
    assert sample.links("b/Job.java", "overrides") == {("Job.run.start", "a/Base.java:Base.start")}


def test_overloads_by_arity_and_type():
    check_calls({"A.java": """
        class Animal {}
        class Dog extends Animal {}
        class Out extends java.io.Writer {
            void put() {}
            void put(long number) {}
            void put(String text) {}
            void put(Animal animal) {}
            void put(Object thing) {}
            void put(int first, int... rest) {}
            void write(Animal animal) {}
            void run(Dog dog, Thread thread) {
                put();  // => Out.put
                put(1);  // => Out.put#2
                put("a" + 1);  // => Out.put#3
                put(dog.toString());  // => Out.put#3
                put(dog);  // => Out.put#4
                put(thread);  // => Out.put#5
                put(1, 2, 3);  // => Out.put#6
                put(thread.unknown());  // => ?put
                write("a");  // => ?write
            }
        }
    """})  # fmt: skip


def test_interfaces_generics_and_references():
    sample = check_calls({"A.java": """
        interface Visitor<T> { void visit(T item); }
        class Item { void use() {} }
        class Printer implements Visitor<Item> {
            public void visit(Item item) {}
            public void visit(Item one, Item two) {}
            <T> T load(Class<T> type) { return null; }
            void walk(Visitor<Item> visitor) {
                load(Item.class).use();  // => Printer.load Item.use
                walk(item -> item.use());  // => Printer.walk Item.use
                walk(Item::use);  // => Printer.walk
            }
        }
    """})  # fmt: skip
    assert sample.links("A.java", "implements") == {("Printer", "A.java:Visitor")}
    assert sample.links("A.java", "overrides") == {("Printer.visit", "A.java:Visitor.visit")}
    assert sample.links("A.java", "references") == {
        *((user, "A.java:Item") for user in ("Printer", "Printer.visit", "Printer.visit#2", "Printer.walk")),
        ("Printer.walk", "A.java:Visitor"),
        ("Printer.walk", "A.java:Item.use"),
    }
