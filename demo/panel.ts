// The controls of a scene.
import { make, markCurrent, setText } from './shared/dom.js';
import type { Stage } from './stage.js';

interface SliderRange {
  readonly min: number;
  readonly max: number;
  readonly step: number;
  readonly value: number;
  readonly format?: (value: number) => string;
}

export class Panel {
  readonly elements: HTMLElement[] = [];

  note(text: string): void {
    this.elements.push(make('p', {}, text));
  }

  /** Returns a function that moves the slider without calling `onChange`. */
  slider(label: string, range: SliderRange, onChange: (value: number) => void): (value: number) => void {
    const { min, max, step, format = String } = range;
    const input = make('input', { type: 'range', min: `${min}`, max: `${max}`, step: `${step}` });
    const output = make('output');
    function move(value: number): void {
      input.valueAsNumber = value;
      setText(output, format(value));
    }
    input.oninput = () => {
      move(input.valueAsNumber);
      onChange(input.valueAsNumber);
    };
    move(range.value);
    this.elements.push(make('label', { className: 'row' }, make('span', {}, label), input, output));
    return move;
  }

  /** One button for each key of `choices`. Returns a function that shows none of them as chosen. */
  choice<Value>(choices: Record<string, Value>, chosen: Value, onChange: (value: Value) => void): () => void {
    const mark = (current?: HTMLElement): void => buttons.forEach((button) => markCurrent(button, button === current));
    const buttons = Object.entries(choices).map(([label, value]) => {
      const button = markCurrent(make('button', { type: 'button' }, label), value === chosen);
      button.onclick = () => {
        mark(button);
        onChange(value);
      };
      return button;
    });
    this.elements.push(make('div', { className: 'segments' }, ...buttons));
    return mark;
  }

  /** Returns a function that sets the switch without calling `onChange`. */
  toggle(label: string, isOn: boolean, onChange: (isOn: boolean) => void): (isOn: boolean) => void {
    const button = make('button', { type: 'button', className: 'switch' }, label);
    const set = (value: boolean): void => button.setAttribute('aria-checked', `${(isOn = value)}`);
    button.setAttribute('role', 'switch');
    button.onclick = () => {
      set(!isOn);
      onChange(isOn);
    };
    set(isOn);
    this.elements.push(button);
    return set;
  }

  button(label: string, onClick: () => void): void {
    this.elements.push(make('button', { type: 'button', className: 'action', onclick: onClick }, label));
  }

  /** A button that asks for a file, which may also be dropped on the stage. */
  file(label: string, accept: string, stage: Stage, open: (file: File) => Promise<void>): void {
    const openFirst = (files?: FileList | null): void => void (files?.length && open(files[0]));
    const picker = make('input', { type: 'file', accept, hidden: true });
    picker.onchange = () => {
      openFirst(picker.files);
      // So that the same file can be chosen again once it is mended.
      picker.value = '';
    };
    this.elements.push(picker);
    this.button(label, () => picker.click());
    stage.on('dragover', (event) => event.preventDefault());
    stage.on('drop', (event) => {
      event.preventDefault();
      openFirst(event.dataTransfer?.files);
    });
  }

  /** Returns a function that shows a value. */
  readout(label: string): (text: string) => void {
    const output = make('output', {}, '–');
    this.elements.push(make('div', { className: 'row' }, make('span', {}, label), output));
    return (text) => setText(output, text);
  }
}
