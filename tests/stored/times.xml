<testsuite><testcase classname="t" name="a" time="1"/><testcase classname="t" name="b" time="1"/><testcase classname="t" name="c" time="1"/></testsuite>
