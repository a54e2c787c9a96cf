test,1,2,3
TestA/b(1)/c,1,0,0
TestA/d,1,0,0
a.b/p TestB,0,1,0
p.ExampleC,0,0,1
