from tests.graph.resolve.sample import check_calls

STORE = {
    "go.mod": "module example.com/app/v2\n",
    "store/store.go": """
        package store
        type Saver interface { Save(key string) error }
        type Closer interface { Close() }
        type Both interface { Saver; Closer }
        type Disk struct { Next *Disk; peers map[string]*Disk }
        type Other struct{}
        func (o Other) Save(count int) error { return nil }
        func Open() (*Disk, error) { return nil, nil }
    """,
    "store/save.go": """
        package store
        func (d *Disk) Close() {}
        func (d *Disk) Save(key string) error {
            d.Next.Close()  // => Disk.Close
            for _, peer := range d.peers { peer.Close() }  // => Disk.Close
            if peer, ok := d.peers[key]; ok { peer.Close() }  // => Disk.Close
            Open()  // => store/store.go:Open
            return nil
        }
    """,
}


def test_packages_receivers_and_embedding():
    sample = check_calls(STORE | {"main.go": """
        package main
        import (
            "os"
            db "example.com/app/v2/store"
            "github.com/acme/log/v3"
        )
        type Cache struct { *db.Disk }
        func Open() {}
        func run(saver db.Saver, cache Cache, thing any) {
            disk, err := db.Open()  // => store/store.go:Open
            disk.Save("a")  // => store/save.go:Disk.Save
            saver.Save("a")  // => store/store.go:Saver.Save
            cache.Close()  // => store/save.go:Disk.Close
            cache.Disk.Close()  // => store/save.go:Disk.Close
            switch it := thing.(type) {
            case *db.Disk:
                it.Close()  // => store/save.go:Disk.Close
            }
            var file *os.File
            file.Close()
            os.Open("a")
            log.Open()
            if Open := thing.(func()); true { Open() }
            Open()  // => Open
        }
    """})  # fmt: skip
    assert sample.resolve("main.go").packages == ["github.com/acme/log"]
    assert sample.links("main.go", "imports") == {("", "store/store.go:"), ("", "store/save.go:")}


def test_interfaces_are_implemented_implicitly():
    sample = check_calls(STORE)
    interfaces = {("Disk", f"store/store.go:{name}") for name in ("Saver", "Closer", "Both")}
    assert sample.links("store/store.go", "implements") == interfaces
    assert sample.links("store/save.go", "overrides") == {
        ("Disk.Save", "store/store.go:Saver.Save"),
        ("Disk.Close", "store/store.go:Closer.Close"),
    }


def test_a_defined_type_has_its_elements_and_fields_but_not_its_methods():
    check_calls({"a.go": """
        package a
        type Node struct{ next *Node }
        func (n *Node) Walk() {}
        type Nodes []*Node
        type Copy Node
        type Same = Node
        func run(nodes Nodes, copy Copy, same Same) {
            nodes[0].Walk()  // => Node.Walk
            copy.next.Walk()  // => Node.Walk
            same.Walk()  // => Node.Walk
        }
    """})  # fmt: skip


def test_embedding_within_a_package_and_of_a_librarys_interface():
    sample = check_calls({"web.go": """
        package web
        import "net/http"
        type Router interface { Get(path string) }
        type Group struct {}
        func (g *Group) Get(path string) {}
        type Engine struct { Group }
        type Writer interface { http.Flusher }
        func serve(engine *Engine, writer Writer, plain http.Flusher) {
            engine.Get("/")  // => Group.Get
            writer.Flush()  // => ?Flush
            plain.Flush()
        }
    """})  # fmt: skip
    assert sample.links("web.go", "implements") == {("Group", "web.go:Router"), ("Engine", "web.go:Router")}


def test_every_one_of_several_results_must_fit_an_interface():
    sample = check_calls({"a.go": """
        package a
        type Page struct{}
        type Fetcher interface { Get(key string) (*Page, error) }
        type Web struct{}
        func (w Web) Get(key string) (page *Page, err error) { return }
        type Cache struct{}
        func (c Cache) Get(key string) (any, bool) { return nil, false }
    """})  # fmt: skip
    assert sample.links("a.go", "implements") == {("Web", "a.go:Fetcher")}
