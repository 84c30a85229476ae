'use client';

import 'downlevel/elements';
import { useEffect, useState } from 'react';
import { squares } from './squares.js';

export function InBrowser() {
  const [result, setResult] = useState('');
  const [isPaused, setPaused] = useState(false);
  useEffect(() => void squares(5).then(setResult), []);
  return (
    <>
      <p id="browser">From the browser: {result}</p>
      <button onClick={() => setPaused(!isPaused)}>{isPaused ? 'Play' : 'Pause'}</button>
      <downlevel-nbody width="320" count={512} paused={isPaused}>
        A galaxy
      </downlevel-nbody>
    </>
  );
}
