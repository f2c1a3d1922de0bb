export { askForClaims } from './claims';
export { askReviewer } from './reviewer';
export { askSensor } from './sensor';
