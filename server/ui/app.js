// The live view. connection.js keeps state.js true, and each of the others draws a part from it.

import './ask.js';
import './banner.js';
import './browser.js';
import './mouse.js';
import './pointing.js';
import './sessions.js';
import './sheet.js';
import { connect } from './connection.js';

connect();
