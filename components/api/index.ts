export { ApiError, api, fetchInTenant, type Params, withParams } from './call';
export * from './filters';
export * from './me';
export * from './queries';
export * from './tab-state';
export * from './tenant';
