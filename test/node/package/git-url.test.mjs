import { testInstalled } from './installed.mjs';
import { gitUrl } from './project.mjs';

describe('the package, from a git URL', () => void testInstalled(gitUrl));
