<testsuite name="a.B"><testcase classname="a.B" name="m{int}[1]" time="1"/><testcase classname="a.B" name="[1] x" time="2"><failure/></testcase>
<testcase classname="a.B" name="initializationError"><error/></testcase><testcase classname="a.B$C" name="n()" time="1"/></testsuite>
====
test,m1
a.B.[engine:junit-jupiter]/[class:a.B]/[test-template:m(int)]/[test-template-invocation:#1],1
a.B#k[1],1
