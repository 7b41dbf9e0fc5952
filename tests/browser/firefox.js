// Runs the tests of keeping the work and of saved pages, where browsers differ most. .ci/run sets FIREFOX and starts it.
import { after } from "node:test";
import { close } from "./harness.js";
import "./pages.test.js";
import "./keeping.test.js";

after(close);
