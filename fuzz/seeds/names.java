test,1,2,3
p.T#a[1],1,0,0
b(p.T$N) (test 2),1,0,0
p.T.c(int),0,1,0
p.U,0,0,0
p.U.[engine:junit-jupiter]/[class:p.U]/[nested-class:N]/[method:b()],0,0,1
