const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

export const points = (value: number) => grouped.format(value);

export const percent = (chance: number) => `${(100 * chance).toFixed(1)}%`;

export const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export const diceCount = (count: number) => (count === 1 ? "1 die" : `${count} dice`);
